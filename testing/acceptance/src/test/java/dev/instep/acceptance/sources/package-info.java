/** The cases that every source must pass. A kind of database runs them by extending each class. */
package dev.instep.acceptance.sources;
