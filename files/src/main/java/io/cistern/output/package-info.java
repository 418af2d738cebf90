/** Results as a table, CSV or JSON: one way for the command line, exports and the server. */
package io.cistern.output;
