/** The catalog table: each container's kind, Avro schema and options, and how they change. */
package io.cistern.internal.catalog;
