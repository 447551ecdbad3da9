"""The page at which someone waits for their long work."""

from collections.abc import Iterator

from fastapi import HTTPException, Response
from fastapi.responses import JSONResponse

from monitor.store.operations.jobs import Job
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.jobs.answers import give, is_download, is_page, jobs_of
from monitor.web.page_request import PageRequest
from monitor.web.templating import url

router = Pages()


@router.page("/job", ANY_ROLE)
def show_job(request: CurrentRequest) -> Response:
    job = jobs_of(request).one(request.query("id"))
    if not job:
        raise HTTPException(404, "That work is not here. Only whoever started it can see it, and only for a day.")
    request.require(job.roles)
    if request.wants_json:
        return JSONResponse({"running": job.is_running, "doing": _doing(job), "percent": job.step and job.step.percent})
    answer = job.answer
    if answer and is_page(answer) and job.address:
        return request.redirect(f"{job.address}{'&' if '?' in job.address else '?'}job={job.key}")
    if answer and (request.query("download") or not is_download(answer)):
        return give(request, job, answer)
    if job.is_stopped:
        jobs_of(request).mark_seen(job.key)
    return request.render("operations/job.html", job.title, job=job, doing=_doing(job))


def job_alerts(request: PageRequest) -> Iterator[tuple[str, str]]:
    """For Today, where someone who closed the tab finds the way back."""
    for job in jobs_of(request).unseen():
        state = "stopped before it finished" if job.is_stopped else "has ended" if job.answer else "is under way"
        if not job.only_reads:
            # It may have been only a preview, or have been refused.
            more = " Open it to see whether anything is left to do." if job.answer else ""
            yield f"Your work {state}: {job.title}.{more}", url("job", job.key)


def _doing(job: Job) -> str:
    return job.step.doing if job.step else "Working"
