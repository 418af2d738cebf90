/**
 * An embedded store's folder, and how processes share it: the first to come hosts HBase, later ones
 * join it, and the host stays until they have left.
 */
package io.cistern.hbase.folder;
