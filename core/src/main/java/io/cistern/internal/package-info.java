/**
 * The store's insides. Cistern's own modules use them; programs must not, as they change without
 * notice.
 */
package io.cistern.internal;
