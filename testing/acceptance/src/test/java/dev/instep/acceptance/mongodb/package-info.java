/** The built program on MongoDB. */
package dev.instep.acceptance.mongodb;
