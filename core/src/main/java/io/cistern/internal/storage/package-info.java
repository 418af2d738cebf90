/**
 * The narrow port through which core reaches HBase: versioned cells, range scans, and atomic or
 * conditional changes to one row. It is not part of the API that programs use.
 */
package io.cistern.internal.storage;
