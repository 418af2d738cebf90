/** Cistern's storage on HBase. {@link io.cistern.hbase.Cistern} opens a store. */
package io.cistern.hbase;
