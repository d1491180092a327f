package dev.instep.spi.target;

import java.util.List;
import java.util.Map;

/**
 * A part of a walk over some spaces. May be empty before the walk's end.
 *
 * @param entries what was found in each space. Values are left out, except that a key with members whose type is
 *     another comes as one entry with the value {@link Entry#OTHER_TYPE}. A key without members may be of any type.
 */
public record Page(Map<Space, List<Entry>> entries, boolean last) {}
