/**
 * Imports files through HFiles. One job parses them into cells; a second sorts the cells into an
 * HFile for each region; HBase adopts the files; and one conditional write makes them visible.
 */
package io.cistern.job.bulk;
