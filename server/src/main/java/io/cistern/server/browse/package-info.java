/** Data at the size of a screen: finding sensors and accounts, and charts of any length of time. */
package io.cistern.server.browse;
