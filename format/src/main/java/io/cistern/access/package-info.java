/**
 * How a client and an embedded store prove to each other that they can read the store's key. It is
 * in this module because the HBase shell loads no other.
 */
package io.cistern.access;
