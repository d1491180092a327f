package dev.instep.engine.spec;

import dev.instep.spi.Endpoint;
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
        List<ViewSpec> views) {
    public static final String DEFAULT_NAME = "instep";
    public static final int DEFAULT_AUDIT_RATE = 1000;
    public static final double DEFAULT_MEMORY_LIMIT = 0.9;
}
