/** Programs that use Cistern's Java API. */
package io.cistern.examples;
