/** Where the points of a datastream live: a container, a MySQL table or an InfluxDB measurement. */
package io.cistern.datastream.source;
