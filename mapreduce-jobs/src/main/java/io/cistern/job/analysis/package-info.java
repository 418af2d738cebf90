/** The jobs behind {@code usage} and {@code leaks}. */
package io.cistern.job.analysis;
