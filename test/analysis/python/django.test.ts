import { programsIn } from '../twins.ts';

const { twin } = programsIn('shop/views.py');

twin(
  89,
  'a raw query',
  `
from django.http import JsonResponse
from .models import Book
def search(request):
    title = request.GET.get("title", "")
    books = Book.objects.raw(«f"SELECT * FROM book WHERE title = '{title}'"¦"SELECT * FROM book WHERE title = %s", [title]») ◀
    return JsonResponse({"ids": [book.id for book in books]})
--- shop/models.py
from django.db import models
class Book(models.Model):
    title = models.CharField(max_length=80)
`,
);

twin(
  89,
  'extra, in a list view',
  `
from django.views.generic import ListView
class Books(ListView):
    def get_queryset(self):
        year = self.request.GET.get("year")
        return super().get_queryset().extra(where=[«f"year = {year}"]¦"year = %s"], params=[year]») ◀
`,
);

twin(
  89,
  'a path converter',
  `
from django.db import connection
def total(request, region):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT sum(n) FROM sales WHERE region = '{region}'") ◀
--- shop/urls.py
from django.urls import path
from . import views
urlpatterns = [path("total/<«str¦slug»:region>/", views.total)]
`,
);

twin(
  89,
  'a path converter, for a class',
  `
from django.db import connection
from django.views import View
class Total(View):
    def get(self, request, region):
        connection.cursor().execute(f"SELECT sum(n) FROM sales WHERE region = '{region}'") ◀
--- shop/urls.py
from django.urls import path
from .views import Total
urlpatterns = [path("total/<«str¦int»:region>/", Total.as_view())]
`,
);

twin(
  78,
  "a form's cleaned data",
  `
import os
from django import forms
class ExportForm(forms.Form):
    kind = forms.«CharField(max_length=20)¦ChoiceField(choices=[("csv", "CSV")])»
def export(request):
    form = ExportForm(request.POST)
    if form.is_valid():
        os.system("export --as " + form.cleaned_data["kind"]) ◀
`,
);

twin(
  918,
  "a serializer's validated data",
  `
import requests
from rest_framework import serializers
from rest_framework.views import APIView
class Source(serializers.Serializer):
    host = serializers.«CharField()¦ChoiceField(["a.example.com"])»
class Import(APIView):
    def post(self, request):
        source = Source(data=request.data)
        source.is_valid(raise_exception=True)
        requests.get(f"https://{source.validated_data['host']}/feed") ◀
`,
);

twin(
  601,
  'a next address',
  `
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
def done(request):
    target = request.POST.get("next") or request.GET.get("next")
    if target«¦ and url_has_allowed_host_and_scheme(target, allowed_hosts={request.get_host()})»:
        return redirect(target) ◀
    return redirect("detail", pk=request.POST["pk"])
`,
);

twin(
  79,
  'text that is marked safe',
  `
from django.shortcuts import render
from django.utils.html import format_html
from django.utils.safestring import mark_safe
def results(request):
    q = request.GET["q"]
    heading = «mark_safe(f"<b>{q}</b>")¦format_html("<b>{}</b>", q)» ◀
    return render(request, "results.html", {"heading": heading, "q": q})
`,
);

twin(
  22,
  'a download',
  `
import os
from django.conf import settings
from django.http import FileResponse
def download(request):
    name = «request.GET["file"]¦os.path.basename(request.GET["file"])»
    return FileResponse(open(os.path.join(settings.MEDIA_ROOT, name), "rb")) ◀
`,
);

twin(
  502,
  "a request's body",
  `
import yaml
from rest_framework.decorators import api_view
@api_view(["POST"])
def load(request):
    return yaml.«unsafe_load¦safe_load»(request.body) ◀
`,
);

twin(
  94,
  'a field of a JSON body',
  `
import json
def run(request):
    body = json.loads(request.body)
    exec(«body["script"]¦"total = price * 2"», {"price": body["price"]}) ◀
`,
);
