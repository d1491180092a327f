package dev.instep.simulation.source;

import java.util.List;
import java.util.Map;

/**
 * A row as a read by key found it.
 *
 * @param row null if it was not there
 */
public record Sighting(Version version, String table, List<Object> id, Map<String, Object> row) {}
