/**
 * Bills, periods and requests as values. The packages below calculate, store, run and present them.
 */
package io.cistern.billing;
