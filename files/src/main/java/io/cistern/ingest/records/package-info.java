/** Imports files of keyed records, such as accounts and meters. */
package io.cistern.ingest.records;
