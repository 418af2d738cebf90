/** Moves data between a store and Hadoop's file systems. */
package io.cistern.job.transfer;
