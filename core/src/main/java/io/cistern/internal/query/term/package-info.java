/** TQL's operators and functions: checked for types once, then evaluated without boxing numbers. */
package io.cistern.internal.query.term;
