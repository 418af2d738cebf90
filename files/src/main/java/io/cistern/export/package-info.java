/** Writes containers and datastreams as CSV, JSON or Avro, in a form that imports again. */
package io.cistern.export;
