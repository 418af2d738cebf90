/** Readings that sensors push, a few at a time and from many threads. */
package io.cistern.server.push;
