/**
 * Segments: the lossless, column-packed form in which readings are stored, and how the segments of
 * one row merge. The store and the HBase shell's helpers both read through this package.
 */
package io.cistern.segment;
