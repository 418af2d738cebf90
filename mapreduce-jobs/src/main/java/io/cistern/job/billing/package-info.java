/** The MapReduce job that bills a period, and the Avro files that it publishes. */
package io.cistern.job.billing;
