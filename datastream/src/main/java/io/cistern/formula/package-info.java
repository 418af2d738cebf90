/**
 * Exact arithmetic formulas, for tariffs and datastreams. A formula sees the values that it is
 * given and nothing else. Start at {@link io.cistern.formula.Formula}.
 */
package io.cistern.formula;
