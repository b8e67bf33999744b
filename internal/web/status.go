package web

import (
	"net/http"

	"doorbuster/internal/shop"
)

// StatusOf is the HTTP status of a refusal.
func StatusOf(code shop.Code) int {
	switch code {
	case shop.CodeInvalid, shop.CodeKeyReused:
		return http.StatusUnprocessableEntity
	case shop.CodeUnauthorized:
		return http.StatusUnauthorized
	case shop.CodeForbidden, shop.CodeNotAdmitted:
		return http.StatusForbidden
	case shop.CodeNotFound:
		return http.StatusNotFound
	case shop.CodeTooLarge:
		return http.StatusRequestEntityTooLarge
	case shop.CodeThrottled:
		return http.StatusTooManyRequests
	case shop.CodeBusy, shop.CodeUnavailable, shop.CodeSwitchedOff, shop.CodeOutcomeUnknown:
		return http.StatusServiceUnavailable
	case shop.CodeInternal:
		return http.StatusInternalServerError
	default:
		return http.StatusConflict
	}
}
