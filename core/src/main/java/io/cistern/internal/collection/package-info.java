/**
 * Keyed collections: one HBase row for each row and one cell for each column, with versions,
 * conditional writes and indexes. {@code docs/collections-format.md} specifies what is stored.
 */
package io.cistern.internal.collection;
