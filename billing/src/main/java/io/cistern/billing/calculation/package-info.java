/** Works out one bill: its terms, its meters, and its agreement with neighbouring bills. */
package io.cistern.billing.calculation;
