/** The job that checks catalog, segments, indexes and bills against each other. */
package io.cistern.job.verify;
