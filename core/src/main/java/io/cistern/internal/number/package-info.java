/** Exact decimal arithmetic on the doubles that readings are stored as. */
package io.cistern.internal.number;
