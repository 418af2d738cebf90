/**
 * Plain HBase tables of the user's: column families, free qualifiers and versioned cells, with
 * nothing of Cistern's own in them.
 */
package io.cistern.wide;
