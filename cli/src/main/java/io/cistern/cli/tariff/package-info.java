/** Commands that add, check and try tariffs. */
package io.cistern.cli.tariff;
