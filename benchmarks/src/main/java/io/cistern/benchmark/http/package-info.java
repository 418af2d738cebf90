/** Line protocol over HTTP: {@code cistern serve} beside InfluxDB 1, on the same requests. */
package io.cistern.benchmark.http;
