package dev.instep.engine.spec;

import dev.instep.spi.Endpoint;
import dev.instep.spi.Settings;
import java.util.List;

/**
 * One pipeline as declared.
 *
 * @param name letters, digits, {@code _}, {@code -} and {@code .}
 * @param auditRate rows a second; 0 turns the audit off
 * @param loadRate most rows a second that a load or repair reads; 0 for no limit
 * @param memoryLimit the share of the target's memory, from 0 to 1, above which loads pause
 */
public record PipelineSpec(
        String name,
        Endpoint source,
        Endpoint target,
        int auditRate,
        int loadRate,
        double memoryLimit,
        List<ViewSpec> views,
        Settings settings) {
    public static final String DEFAULT_NAME = "instep";
    public static final String HUB_SCHEME = "hub";
    public static final int DEFAULT_AUDIT_RATE = 1000;
    public static final double DEFAULT_MEMORY_LIMIT = 0.9;

    public PipelineSpec(
            String name,
            Endpoint source,
            Endpoint target,
            int auditRate,
            int loadRate,
            double memoryLimit,
            List<ViewSpec> views) {
        this(name, source, target, auditRate, loadRate, memoryLimit, views, Settings.NONE);
    }

    /** Whether its log is topics that trail a database. */
    public boolean hasOrigin() {
        return settings.origin() != null;
    }

    /** Whether it takes in the changes of remote sites, and so has no views of its own. */
    public boolean isHub() {
        return source.scheme().equals(HUB_SCHEME);
    }
}
