/** Commands that make, list and explain bills. */
package io.cistern.cli.billing;
