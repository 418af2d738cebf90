/** The plug-in that lets a datastream read measurements of InfluxDB 1. */
package io.cistern.influxdb;
