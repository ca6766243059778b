/*
 * Power series in place of the system's libm.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "exact.h"

double lfv_exp(double x)
{
    double halvings, sum = 1;

    if (x < -700)
        return 0;
    halvings = floor(x / M_LN2);
    x -= halvings * M_LN2;
    for (int k = 20; k > 0; k--)
        sum = 1 + sum * x / k;
    return ldexp(sum, (int)halvings);
}

double lfv_log(double x)
{
    int doublings;
    const double fraction = frexp(x, &doublings),
                 t = (fraction - M_SQRT1_2) / (fraction + M_SQRT1_2);
    const double u = t * t;

    return (doublings - 0.5) * M_LN2 +
           2 * t * (1 + u * (1.0 / 3 + u * (1.0 / 5 + u * (1.0 / 7 + u * (1.0 / 9)))));
}

void lfv_unit_vector(double turns, double *x, double *y)
{
    double a = (turns - rint(turns)) * 2 * M_PI, c = 1, s = 1;

    for (int k = 28; k > 0; k -= 2) {
        c = 1 - c * a * a / (k * (k - 1));
        s = 1 - s * a * a / (k * (k + 1));
    }
    *x = c;
    *y = s * a;
}
