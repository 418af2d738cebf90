/**
 * Datastreams: one measurement, stitched from containers and older databases, and corrected as it
 * is read. Start at {@link io.cistern.datastream.Datastreams}.
 */
package io.cistern.datastream;
