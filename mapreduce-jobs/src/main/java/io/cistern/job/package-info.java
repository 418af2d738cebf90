/** What every MapReduce job on a store needs, under the local runner and on YARN alike. */
package io.cistern.job;
