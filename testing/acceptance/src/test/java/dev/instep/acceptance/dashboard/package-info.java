/** The built program's metrics, and its dashboard in a real browser. */
package dev.instep.acceptance.dashboard;
