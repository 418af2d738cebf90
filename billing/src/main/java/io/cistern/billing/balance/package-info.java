/** The water that districts were supplied with, billed for, and lost. */
package io.cistern.billing.balance;
