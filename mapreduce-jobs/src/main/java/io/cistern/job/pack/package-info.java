/** The job that merges the small segments that a live feed leaves, and frees expired readings. */
package io.cistern.job.pack;
