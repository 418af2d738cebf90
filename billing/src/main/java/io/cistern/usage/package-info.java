/**
 * From raw readings to the litres that can be believed. {@link io.cistern.usage.MeterReader} reads
 * and validates many meters at once; bills, usage aggregates and leak reports all start from it.
 */
package io.cistern.usage;
