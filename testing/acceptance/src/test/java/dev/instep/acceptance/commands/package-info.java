/** The commands, as an operator uses them. */
package dev.instep.acceptance.commands;
