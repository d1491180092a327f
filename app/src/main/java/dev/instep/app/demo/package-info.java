/** A small social network on real servers. */
@NullMarked
package dev.instep.app.demo;

import org.jspecify.annotations.NullMarked;
