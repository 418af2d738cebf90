/** The HTTP server: where it listens, and which routes it has. Every rule lives in core. */
package io.cistern.server;
