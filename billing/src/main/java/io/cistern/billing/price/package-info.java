/** Turns a period's litres into money: the tariff's versions, proration and seasons. */
package io.cistern.billing.price;
