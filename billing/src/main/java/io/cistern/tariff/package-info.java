/**
 * Water tariffs in the Open Water Rate Specification (OWRS): reading, checking, pricing and keeping
 * them. Start at {@link io.cistern.tariff.Tariff}.
 */
package io.cistern.tariff;
