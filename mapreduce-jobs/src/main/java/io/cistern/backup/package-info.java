/**
 * Backups as exported HBase snapshots. This package alone needs {@code hbase-mapreduce}, which a
 * program that uses it must add.
 */
package io.cistern.backup;
