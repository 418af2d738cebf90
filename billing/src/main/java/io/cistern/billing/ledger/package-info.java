/** The stored bills and runs, and which of them count. */
package io.cistern.billing.ledger;
