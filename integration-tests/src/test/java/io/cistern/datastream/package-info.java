/** Datastreams on real HBase, MariaDB and InfluxDB. */
package io.cistern.datastream;
